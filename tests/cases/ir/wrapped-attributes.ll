; Attributes whose arguments go on in the next line, as in a mail or a narrow page.
declare void @check(ptr captures(address,
    provenance), i32 range(i32 0,  5), float nofpclass(nan ; and also
    inf)) memory(argmem:   read,
    inaccessiblemem: readwrite)
