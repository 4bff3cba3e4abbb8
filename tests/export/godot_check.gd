# In Godot 3: writes what the editor imported from girl.glb to result.json.
extends SceneTree

func find(node, type):
	var found = [node] if node.is_class(type) else []
	for child in node.get_children():
		found += find(child, type)
	return found

func _idle(_delta):
	var scene = load("res://girl.glb").instance()
	root.add_child(scene)
	var player = find(scene, "AnimationPlayer")[0]
	var skeleton = find(scene, "Skeleton")[0]
	var result = {"loops": {}, "unshaded": 0, "shapes": 0, "bones": {}}
	for name in player.get_animation_list():
		result.loops[name] = player.get_animation(name).loop
	for instance in find(scene, "MeshInstance"):
		result.shapes += instance.mesh.get_blend_shape_count()
		for surface in instance.mesh.get_surface_count():
			result.unshaded += int(instance.mesh.surface_get_material(surface).flags_unshaded)
	player.play("walk-loop")
	player.seek(0.8, true)
	for name in ["RootMotion", "head", "leftHand", "rightFoot"]:
		var bone = skeleton.find_bone(name)
		if bone < 0:
			bone = skeleton.find_bone(name.capitalize().to_lower().replace(" ", "_"))
		var at = skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
		result.bones[name] = [at.x, at.y, at.z]
	var file = File.new()
	file.open("res://result.part", File.WRITE)
	file.store_string(to_json(result))
	file.close()
	Directory.new().rename("res://result.part", "res://result.json")
	return true
