// Marionette/Toon with a geometry stage, for the smooth normals of the `geometry` mode and a dissolve
// into drifting triangles. ShaderLab cannot make a stage depend on a keyword, hence a second shader.
Shader "Marionette/Toon Triangles"
{
    Properties
    {
        [HDR] _MariDissolveColor("Dissolve glow", Color) = (0.4, 1.6, 2.4, 1)

        [HideInInspector] _MariFrames("Frames", 2DArray) = "" {}
        [HideInInspector] _MariData("Data", 2DArray) = "" {}
        [HideInInspector] _MariMaterials("Materials", 2DArray) = "" {}
        [HideInInspector] _MariLayers("Layers", 2DArray) = "" {}
        [HideInInspector] _MariFaces("Faces", 2D) = "black" {}
        [HideInInspector] _MariRecord("Record", Vector) = (0, 0, 0, 0)
        [HideInInspector] _MariHeights("Heights", Vector) = (1, 1, 1, 0)
        [HideInInspector] _MariBody("Body", Vector) = (0, 1, 0, 0)
        [HideInInspector] _MariVatMin("Least corner", Vector) = (0, 0, 0, 0)
        [HideInInspector] _MariVatMax("Greatest corner", Vector) = (0, 0, 0, 0)
        [HideInInspector] _MariNow("Now", Vector) = (0, 0, 0, 0)
        [HideInInspector] _MariBefore("Before", Vector) = (0, 0, 0, -1)
        [HideInInspector] _MariTint("Tint", Vector) = (1, 1, 1, 0)
        [HideInInspector] _Cull("Cull", Float) = 0
        [HideInInspector] _SrcBlend("Source blend", Float) = 1
        [HideInInspector] _DstBlend("Destination blend", Float) = 0
        [HideInInspector] _ZWrite("Depth write", Float) = 1
    }

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "TransparentCutout" "DisableBatching" = "True" }
        Cull [_Cull]

        Pass
        {
            Name "Color"
            Tags { "LightMode" = "UniversalForwardOnly" }
            Blend [_SrcBlend] [_DstBlend], One [_DstBlend]
            ZWrite [_ZWrite]

            HLSLPROGRAM
            #pragma target 4.0
            #pragma require geometry
            #pragma geometry MariGeometry
            #pragma vertex MariVertex
            #pragma fragment MariFragment
            #pragma multi_compile_instancing
            #include_with_pragmas "MariKeywords.hlsl"
            #pragma multi_compile_fog
            #include_with_pragmas "MariLightKeywords.hlsl"
            #define MARI_TRIANGLES
            #include "MariPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0

            HLSLPROGRAM
            #pragma target 4.0
            #pragma require geometry
            #pragma geometry MariGeometry
            #pragma vertex MariVertex
            #pragma fragment MariFragment
            #pragma multi_compile_instancing
            #include_with_pragmas "MariKeywords.hlsl"
            #pragma multi_compile _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #define MARI_PASS_SHADOW
            #define MARI_TRIANGLES
            #include "MariPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            HLSLPROGRAM
            #pragma target 4.0
            #pragma require geometry
            #pragma geometry MariGeometry
            #pragma vertex MariVertex
            #pragma fragment MariFragment
            #pragma multi_compile_instancing
            #include_with_pragmas "MariKeywords.hlsl"
            #define MARI_PASS_DEPTH
            #define MARI_TRIANGLES
            #include "MariPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "DepthNormalsOnly"
            Tags { "LightMode" = "DepthNormalsOnly" }

            HLSLPROGRAM
            #pragma target 4.0
            #pragma require geometry
            #pragma geometry MariGeometry
            #pragma vertex MariVertex
            #pragma fragment MariFragment
            #pragma multi_compile_instancing
            #include_with_pragmas "MariKeywords.hlsl"
            #pragma multi_compile_fragment _ _GBUFFER_NORMALS_OCT
            #define MARI_PASS_NORMALS
            #define MARI_TRIANGLES
            #include "MariPasses.hlsl"
            ENDHLSL
        }
    }

    Fallback "Marionette/Toon"
}
