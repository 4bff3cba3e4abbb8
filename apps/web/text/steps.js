// How to import a file into each engine (src/io/targets.c), in Japanese and Korean, model-translated.

/** @type {Record<string, import('./language.js').Translations>} */
export const STEPS = {
  'In Unity\'s Package Manager, add the Marionette package first. Its importer sets up cut-outs, loops, hair and root motion.':
    ['最初に、UnityのPackage ManagerでMarionetteのパッケージを追加します。そのインポーターがカットアウト、ループ、髪、ルートモーションを設定します。', '먼저 Unity의 Package Manager에서 Marionette 패키지를 추가합니다. 이 패키지의 임포터가 컷아웃, 루프, 머리카락, 루트 모션을 설정합니다.'],
  'Drag the .fbx into the Project window, and choose Extract Textures on its Materials tab.':
    ['.fbxをProjectウィンドウにドラッグし、MaterialsタブでExtract Texturesを選びます。', '.fbx를 Project 창으로 드래그하고, Materials 탭에서 Extract Textures를 선택합니다.'],
  'Drag the model into a scene, and its clips into an Animator Controller.':
    ['モデルをシーンに、クリップをAnimator Controllerにドラッグします。', '모델을 씬으로, 클립을 Animator Controller로 드래그합니다.'],
  'In Unity\'s Package Manager, add UniVRM\'s packages UniGLTF and VRM-1.0.':
    ['UnityのPackage Managerで、UniVRMのパッケージUniGLTFとVRM-1.0を追加します。', 'Unity의 Package Manager에서 UniVRM의 패키지 UniGLTF와 VRM-1.0을 추가합니다.'],
  'Drag the .vrm and the .vrma files into the Project window, and from there into a scene.':
    ['.vrmと.vrmaをProjectウィンドウにドラッグし、そこからシーンに置きます。', '.vrm과 .vrma 파일을 Project 창으로 드래그한 다음, 씬에 배치합니다.'],
  'To play a clip, give its Vrm10AnimationInstance to the avatar\'s Runtime.VrmAnimation.':
    ['クリップを再生するには、そのVrm10AnimationInstanceをアバターのRuntime.VrmAnimationに設定します。', '클립을 재생하려면 해당 Vrm10AnimationInstance를 아바타의 Runtime.VrmAnimation에 지정합니다.'],
  'In Unity\'s Package Manager, add glTFast or UniVRM\'s UniGLTF.':
    ['UnityのPackage Managerで、glTFastかUniVRMのUniGLTFを追加します。', 'Unity의 Package Manager에서 glTFast 또는 UniVRM의 UniGLTF를 추가합니다.'],
  'Drag the .glb into the Project window, and from there into a scene.':
    ['.glbをProjectウィンドウにドラッグし、そこからシーンに置きます。', '.glb를 Project 창으로 드래그한 다음, 씬에 배치합니다.'],
  'Drag the .fbx into the Content Browser, and import it as a Skeletal Mesh with its morph targets and animations.':
    ['.fbxをコンテンツブラウザにドラッグし、モーフターゲットとアニメーションを含むスケルタルメッシュとしてインポートします。', '.fbx를 콘텐츠 브라우저로 드래그하고, 모프 타깃과 애니메이션을 포함한 스켈레탈 메시로 임포트합니다.'],
  'For a later file of the same avatar, choose the Skeleton that the first one made.':
    ['同じアバターの2つ目以降のファイルでは、最初のファイルで作られたスケルトンを選びます。', '같은 아바타의 다음 파일부터는 첫 파일에서 만들어진 스켈레톤을 선택합니다.'],
  'Open each clip that travels, and tick Enable Root Motion.':
    ['移動するクリップを開き、Enable Root Motionにチェックを入れます。', '이동하는 클립을 열고 Enable Root Motion을 체크합니다.'],
  'Drag the .glb into the Content Browser, and import it as a Skeletal Mesh with its morph targets and animations.':
    ['.glbをコンテンツブラウザにドラッグし、モーフターゲットとアニメーションを含むスケルタルメッシュとしてインポートします。', '.glb를 콘텐츠 브라우저로 드래그하고, 모프 타깃과 애니메이션을 포함한 스켈레탈 메시로 임포트합니다.'],
  "In Unity's Package Manager, add the package Alembic.":
    ['UnityのPackage Managerで、Alembicパッケージを追加します。', 'Unity의 Package Manager에서 Alembic 패키지를 추가합니다.'],
  'Drag the .abc into the Project window, set its Scale Factor to 1, and drag it from there into a scene.':
    ['.abcをProjectウィンドウにドラッグし、Scale Factorを1にして、そこからシーンにドラッグします。', '.abc를 Project 창으로 드래그하고, Scale Factor를 1로 한 뒤 씬으로 드래그합니다.'],
  'Drag the .abc into the Content Browser, and import it as a Geometry Cache.':
    ['.abcをコンテンツブラウザにドラッグし、ジオメトリキャッシュとしてインポートします。', '.abc를 콘텐츠 브라우저로 드래그하고, 지오메트리 캐시로 임포트합니다.'],
  'Under Conversion, set Scale to 100, -100, 100 and Rotation to 90, 0, 0.':
    ['Conversionで、Scaleを100, -100, 100に、Rotationを90, 0, 0にします。', 'Conversion에서 Scale을 100, -100, 100으로, Rotation을 90, 0, 0으로 합니다.'],
  "Set the scene's frame rate to that of the clips, then choose File > Import > Alembic.":
    ['シーンのフレームレートをクリップに合わせてから、ファイル > インポート > Alembicを選びます。', '씬의 프레임 레이트를 클립에 맞춘 뒤, 파일 > 가져오기 > Alembic을 선택합니다.'],
  'Turn on the USD Importer plug-in, and restart the editor.':
    ['USD Importerプラグインを有効にし、エディタを再起動します。', 'USD Importer 플러그인을 켜고 에디터를 다시 시작합니다.'],
  'Drag the file into the Content Browser. Its clips lie end to end on one timeline.':
    ['ファイルをコンテンツブラウザにドラッグします。クリップは1本のタイムラインに続けて並んでいます。', '파일을 콘텐츠 브라우저로 드래그합니다. 클립은 하나의 타임라인에 이어져 있습니다.'],
  'Copy the file into the project\'s folder, and drag it from the FileSystem dock into a scene.':
    ['ファイルをプロジェクトのフォルダにコピーし、ファイルシステムドックからシーンにドラッグします。', '파일을 프로젝트 폴더에 복사하고, 파일시스템 독에서 씬으로 드래그합니다.'],
  'Play its clips with its AnimationPlayer. Those that should repeat are already set to loop.':
    ['AnimationPlayerでクリップを再生します。繰り返すクリップは、すでにループに設定されています。', 'AnimationPlayer로 클립을 재생합니다. 반복하는 클립은 이미 루프로 설정되어 있습니다.'],
  'To move a body by a clip\'s travel, set the player\'s Root Motion Track to the bone RootMotion.':
    ['クリップの移動でキャラクターを動かすには、プレーヤーのRoot Motion TrackにボーンRootMotionを設定します。', '클립의 이동으로 캐릭터를 움직이려면 플레이어의 Root Motion Track을 RootMotion 본으로 지정합니다.'],
  'Set the scene\'s frame rate to that of the clips, then choose File > Import > glTF 2.0.':
    ['シーンのフレームレートをクリップに合わせてから、ファイル > インポート > glTF 2.0を選びます。', '씬의 프레임 레이트를 클립에 맞춘 다음, 파일 > 가져오기 > glTF 2.0을 선택합니다.'],
  'Each clip is an action. Choose one in the Action Editor, or in the Nonlinear Animation editor.':
    ['各クリップはアクションになります。アクションエディターかノンリニアアニメーションで選びます。', '각 클립은 액션이 됩니다. 액션 에디터나 비선형 애니메이션 에디터에서 선택합니다.'],
  'Choose File > Import > FBX.':
    ['ファイル > インポート > FBXを選びます。', '파일 > 가져오기 > FBX를 선택합니다.'],
  'Choose File > Import > Motion Capture (.bvh).':
    ['ファイル > インポート > モーションキャプチャ (.bvh)を選びます。', '파일 > 가져오기 > 모션 캡처 (.bvh)를 선택합니다.'],
  'Set Scale to 0.01, and tick Update Scene FPS.':
    ['スケールを0.01にし、Update Scene FPSにチェックを入れます。', '축척을 0.01로 하고 Update Scene FPS를 체크합니다.'],
  'In Blender 4.0 or later, choose File > Import > Universal Scene Description.':
    ['Blender 4.0以降で、ファイル > インポート > Universal Scene Descriptionを選びます。', 'Blender 4.0 이상에서 파일 > 가져오기 > Universal Scene Description을 선택합니다.'],
  'Play the timeline, on which the clips lie end to end.':
    ['タイムラインを再生します。クリップは続けて並んでいます。', '타임라인을 재생합니다. 클립은 차례로 이어져 있습니다.'],
  'Load the file with GLTFLoader. For toon shading, register three-vrm\'s MToonMaterialLoaderPlugin first.':
    ['GLTFLoaderでファイルを読み込みます。トゥーン表現には、先にthree-vrmのMToonMaterialLoaderPluginを登録します。', 'GLTFLoader로 파일을 불러옵니다. 툰 셰이딩을 쓰려면 먼저 three-vrm의 MToonMaterialLoaderPlugin을 등록합니다.'],
  'Add gltf.scene to your scene, and play gltf.animations with an AnimationMixer.':
    ['gltf.sceneをシーンに追加し、gltf.animationsをAnimationMixerで再生します。', 'gltf.scene을 씬에 추가하고, gltf.animations를 AnimationMixer로 재생합니다.'],
  'A clip should repeat when its userData.loop is true. Give the others LoopOnce.':
    ['userData.loopがtrueのクリップは繰り返します。それ以外にはLoopOnceを設定します。', 'userData.loop가 true인 클립은 반복합니다. 나머지에는 LoopOnce를 지정합니다.'],
  'Load the .vrm and the .vrma files with GLTFLoader, VRMLoaderPlugin and VRMAnimationLoaderPlugin.':
    ['GLTFLoaderにVRMLoaderPluginとVRMAnimationLoaderPluginを登録し、.vrmと.vrmaを読み込みます。', 'GLTFLoader에 VRMLoaderPlugin과 VRMAnimationLoaderPlugin을 등록하고 .vrm과 .vrma 파일을 불러옵니다.'],
  'Make each clip with createVRMAnimationClip, and play it with an AnimationMixer.':
    ['createVRMAnimationClipで各クリップを作り、AnimationMixerで再生します。', 'createVRMAnimationClip으로 각 클립을 만들고 AnimationMixer로 재생합니다.'],
  'On every frame, call mixer.update and then vrm.update.':
    ['毎フレーム、mixer.update、vrm.updateの順に呼び出します。', '매 프레임마다 mixer.update, vrm.update 순서로 호출합니다.'],
};
