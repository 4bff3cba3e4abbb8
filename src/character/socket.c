#include "anim/skeleton.h"
#include <assert.h>
#include <marionette/character.h>

mari_socket mari_socket_make(const mari_skeleton *skeleton, int joint, mari_transform offset)
{
    assert(joint >= 0 && joint < skeleton->joint_count);
    mari_mat34 rest = skeleton->rest_model[joint];
    offset.translation = mari_vec3_add(offset.translation, mari_mat34_translation(rest));
    return (mari_socket){
        joint, mari_mat34_mul(mari_mat34_inverse(rest), mari_mat34_from_transform(offset))};
}

mari_mat34 mari_character_socket(const mari_character *character, const mari_socket *socket)
{
    return mari_mat34_mul(mari_mat34_from_transform(character->surroundings.world_from_model),
                          mari_mat34_mul(character->model[socket->joint], socket->joint_from_prop));
}
