/* Each API version packs its entries straight from the library, since a copy of each would cost more than the parsing. */
#ifndef TICKPROOF_REMARKS_DUMP_H
#define TICKPROOF_REMARKS_DUMP_H

#include "reader.h"

#include "packed/records.h"

FX_SOURCE("dump_v0.c")
FX_SOURCE("dump_v1.c")

#define FIELD_NAMES "remark,type,pass,name,function,loc,file,line,column,hotness,num_args,args,key,value"
enum field {
    FIELD_REMARK,
    FIELD_TYPE,
    FIELD_PASS,
    FIELD_NAME,
    FIELD_FUNCTION,
    FIELD_LOC,
    FIELD_FILE,
    FIELD_LINE,
    FIELD_COLUMN,
    FIELD_HOTNESS,
    FIELD_NUM_ARGS,
    FIELD_ARGS,
    FIELD_KEY,
    FIELD_VALUE,
};

void pack_entry(remark_entry entry);

#endif
