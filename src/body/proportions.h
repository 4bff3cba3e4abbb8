/* The ordinary person, on whom lengths in metres are given. */
#ifndef MARI_BODY_PROPORTIONS_H
#define MARI_BODY_PROPORTIONS_H

#define MARI_ORDINARY_HEIGHT 1.6f

/* Of a limb whose skin is missing, as under a long dress: its radius over its length. */
#define MARI_USUAL_SLIMNESS 0.13f

#endif
