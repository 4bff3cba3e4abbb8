using System;

namespace Marionette.Core
{
    /// <summary>Culling and the choice of a level of detail, for one camera.</summary>
    public sealed class CrowdView
    {
        public const int Hidden = -1;

        // A shadow is soft and lies aslant, so it hides this many times the error that the picture does.
        const float ShadowCoarseness = 3;

        /// <summary>Unit normals that point inwards, with the distance in W. Zero planes hide nothing.</summary>
        public readonly Float4[] Planes = new Float4[6];

        /// <summary>Characters this far outside the planes are kept, for their shadows.</summary>
        public float Margin;

        Float4 eye;
        float errorAtEye, errorPerMetre;

        /// <summary>Until this or the next is called, every character has the whole mesh.</summary>
        /// <param name="pixels">How far a level may be off, on a screen <paramref name="screenHeight"/> high.</param>
        public void SetPerspective(Float4 eye, float verticalRadians, float pixels, int screenHeight)
        {
            this.eye = eye;
            errorAtEye = 0;
            errorPerMetre = 2 * (float)Math.Tan(0.5 * verticalRadians) * pixels / screenHeight;
        }

        public void SetOrthographic(float heightMetres, float pixels, int screenHeight)
        {
            errorAtEye = heightMetres * pixels / screenHeight;
            errorPerMetre = 0;
        }

        /// <summary>The coarsest level that looks right, or <see cref="Hidden"/>.</summary>
        /// <param name="sphere">Around the character in the world, with the radius in W.</param>
        public int ChooseLevel(Float4 sphere, float scale, float[] levelErrors)
        {
            foreach (Float4 plane in Planes)
            {
                if (Float4.Dot3(plane, sphere) + plane.W < -sphere.W - Margin) return Hidden;
            }
            Float4 away = sphere - eye;
            float distance = Math.Max((float)Math.Sqrt(Float4.Dot3(away, away)) - sphere.W, 0);
            float allowed = errorAtEye + errorPerMetre * distance;
            int level = 0;
            while (level + 1 < levelErrors.Length && levelErrors[level + 1] * scale < allowed) level++;
            return level;
        }

        /// <summary>The level that casts the shadow of a character that is drawn with <paramref name="level"/>.</summary>
        public static int ShadowLevel(int level, float[] levelErrors)
        {
            float allowed = ShadowCoarseness * levelErrors[level];
            while (level + 1 < levelErrors.Length && levelErrors[level + 1] < allowed) level++;
            return level;
        }
    }
}
