// The keywords that Core/Shading.cs chooses among, for #include_with_pragmas.
#pragma shader_feature_local _ MARI_VAT MARI_GEOMETRY MARI_MATRICES MARI_DUAL_QUATERNIONS
#pragma shader_feature_local _ MARI_EIGHT_BONES
#pragma shader_feature_local _ MARI_OUTLINE
