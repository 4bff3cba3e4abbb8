/* What edits do to the contacts that were found in the source. */
#ifndef MARI_RETARGET_EDIT_CONTACTS_H
#define MARI_RETARGET_EDIT_CONTACTS_H

#include "retarget/edit/tracks.h"
#include "retarget/source/contacts.h"

/* The contacts of a limb's end, one a frame. */
mari_contact *mari_limb_contacts(const mari_contacts *contacts, mari_limb limb);

/* How firmly each limb's end stays where it is while the trunk is edited, from 0 to 1. */
void mari_limb_holds(float holds[MARI_LIMB_COUNT], const mari_contacts *contacts, int frame,
                     float leg_length);

/* Plants or frees a hand or a foot, in the contacts and in the fitted poses. `unfitted` are the
 * poses before the fit. Sets `changed` for each frame that it touches. */
void mari_contacts_correct(mari_contacts *contacts, mari_performance *fitted,
                           const mari_figure_pose *unfitted, const mari_edit *edit, bool *changed);

/* Makes the contacts allow for all that was done between the poses `before` and the performance:
 * what was lifted or tipped is let go, and what was slid goes on sliding. */
void mari_contacts_follow(mari_contacts *contacts, const mari_performance *edited,
                          const mari_figure_pose *before);

#endif
