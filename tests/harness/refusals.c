#include "harness/refusals.h"

bool test_refuse_next(test_refusals *turn)
{
    if (turn->turns > 0) {
        assert_int_equal(turn->memory.live, 0);
        assert_int_equal(turn->error.code, turn->done ? MARI_OK : MARI_ERROR_MEMORY);
    }
    if (turn->done) {
        require(turn->turns > 1);
        return false;
    }
    turn->memory = (test_memory){.grants_left = turn->turns++};
    turn->allocator = test_allocator(&turn->memory);
    turn->error = (mari_error){0};
    return true;
}
