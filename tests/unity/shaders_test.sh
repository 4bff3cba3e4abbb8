# The package's C# prepares a bake and its HLSL draws it, through glslang, spirv-cross and OpenGL.
# The vertices must be those of the CPU's decoder, and the picture that of our own renderer.
# shellcheck shell=bash source=tests/unity/unity.sh
source "$MARIONETTE_SOURCE/tests/unity/unity.sh"
need_program glslangValidator
need_program spirv-cross
compile_csharp Export

urp=Packages/com.unity.render-pipelines.universal/ShaderLibrary
mkdir -p "$urp"
cp "$tests/urp_stand_in.hlsl" "$urp/Core.hlsl"
: >"$urp/Lighting.hlsl"

# to_spirv vert|geom|frag KEYWORD...
to_spirv() {
  local -A entries=([vert]=MariVertex [geom]=MariGeometry [frag]=MariFragment)
  local stage=$1
  shift
  expect_status 0 glslangValidator -D -V -I. -S "$stage" -e "${entries[$stage]}" "${@/#/-D}" \
    --auto-map-bindings --auto-map-locations -o stage.spv "$package/Shaders/MariPasses.hlsl"
}

# to_glsl FILE KEYWORD...
to_glsl() {
  local names=()
  to_spirv "${1##*.}" "${@:2}"
  [[ $1 == *.frag ]] || names=(--rename-interface-variable out 0 world_out --rename-interface-variable out 1 normal_out)
  spirv-cross stage.spv --version 450 --no-420pack-extension --glsl-emit-ubo-as-plain-uniforms "${names[@]}" --output "$1"
}

# draw BAKE plain|triangles|bc3|etc2 [DISSOLVE_PERCENT]: leaves the two pictures in $stage.
draw() {
  local pass=0 keywords
  stage=$1-$2-${3:-0}
  echo "$stage"
  mkdir "$stage"
  mono Export.exe "$1" "$stage" "$2" >keywords.txt
  while read -ra keywords; do
    : >"$stage/$pass.geom"
    if [[ $2 == triangles ]]; then
      keywords+=(MARI_TRIANGLES)
      to_glsl "$stage/$pass.geom" "${keywords[@]}"
    fi
    to_glsl "$stage/$pass.vert" "${keywords[@]}"
    to_glsl "$stage/$pass.frag" "${keywords[@]}"
    pass=$((pass + 1))
  done <keywords.txt
  "$MARIONETTE_BUILD/tests/unity_stage" "$1" "$stage" "${3:-0}"
}

same() { "$MARIONETTE_BUILD/tests/render_same" "$1/unity.png" "$2"; }

check() {
  draw "$@"
  same "$stage" "$stage/native.png"
}

bake_sample bones --root-motion extract
check bones plain
check bones triangles 40
bake_sample dual --skinning dual-quaternion
check dual plain
bake_sample vat --mode vat --root-motion extract --fps 130 # enough for a second page
check vat plain
bake_sample geometry --mode geometry --root-motion extract
check geometry triangles
draw geometry plain
# Stretched bones, eight influences, all four passes, a turning root and a material that moves.
"$MARIONETTE_BUILD/tests/bake_tentacles" tentacles once stretched
check tentacles plain
"$MARIONETTE_BUILD/tests/bake_tentacles" blocks blocks
check blocks bc3
# Our renderer takes ETC2 too, once Mesa hides BC3.
MESA_EXTENSION_OVERRIDE="-GL_EXT_texture_compression_s3tc -GL_EXT_texture_compression_s3tc_srgb" check blocks etc2

# Without a geometry stage the dissolve takes some of the picture, and at its end all of it.
for percent in 40 100; do draw bones plain "$percent"; done
cmp bones-plain-100/{unity,native}.png
for other in bones-plain-{0,100}; do
  ! cmp -s {bones-plain-40,"$other"}/unity.png || fail "the dissolve at 40% is $other"
done

for keywords in MARI_PASS_{SHADOW,"SHADOW _CASTING_PUNCTUAL_LIGHT_SHADOW",DEPTH,NORMALS,"NORMALS _GBUFFER_NORMALS_OCT"} _ADDITIONAL_LIGHTS{,_VERTEX}; do
  read -ra words <<<"$keywords"
  for kind in vert frag; do to_spirv "$kind" "${words[@]}"; done
  cp stage.spv "${words[0]}.spv"
done
cmp _ADDITIONAL_LIGHTS{,_VERTEX}.spv || fail "lamps are not served when URP lights each vertex"
