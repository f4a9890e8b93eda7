/* The header's numbers. Calls nothing. */
#include <realm/realm_c.h>

#include "fixture.h"
#include "shared/readable.h"

int main(int argc, char **argv)
{
    fx_begin(argc, argv);
    FX_LIST("wire_ids");
    for (size_t i = 0; i < WIRE_ID_COUNT; i++) {
        FX_INT("wire_ids", wire_id_at(i));
    }
    FX_INT("last_id", PMID_REALM_LAST);
    FX_INT("id_size", sizeof(measurement_id));
    FX_INT("copy_request_type", REALM_COPY_INFO_REQUEST_TYPE_COPY);
    FX_BOOL("destinations_lie_above_sources", readable_id(DST_INST, 0) > readable_id(SRC_INST, 0) &&
                                                  readable_id(DST_FIELD, 0) > readable_id(SRC_FIELD, 0));
    FX_UINT("addressable_entries", addressable_entries());
    return fx_end();
}
