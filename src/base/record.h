// A record is a struct with a table of its fields, called its codec. That one table makes, frees,
// copies and compares the struct, and codec.h uses it to read and write JSON. For example:
//
//     #define OWNER Warning
//     const Codec warning_codec = CODEC(FIELD(code), FIELD(text));
#pragma once

#include "base/map.h"
#include "base/units.h"

// The compiler chooses the kind from the member's type.
typedef enum {
    KIND_TEXT,      // char *
    KIND_LABEL,     // Label
    KIND_NUMBER,    // double; NaN is unset
    KIND_INT,       // int
    KIND_INT64,     // gint64
    KIND_FLAG,      // bool
    KIND_CHOICE,    // an enum, written as one of `names`
    KIND_ARGUMENTS, // GStrv
    KIND_NUMBERS,   // a GArray of doubles
    KIND_LIST,      // a GPtrArray of `inner` records, or else of texts
    KIND_MAP,       // a Map of `inner` records, or else of texts
    KIND_RECORD,    // a pointer to an `inner` record
} FieldKind;

typedef struct Codec Codec;

typedef struct {
    // "outer.inner" puts it in an object of its own. A record without a key shares its owner's
    // object, and is never NULL.
    const char *key;
    FieldKind kind;
    size_t offset;
    // Of a choice, up to a NULL. A choice without names is unset (0), false (1) or true (2).
    const char *const *names;
    const Codec *inner;
    int unset;    // the value of an int that was not given
    bool whole;   // a number that is written without a fraction, or a map of ints
    bool or_null; // an int that is written as null when it is unset
    bool always;  // written even when it is unset
} CodecField;

struct Codec {
    size_t size;
    const CodecField *fields; // up to one without a key
    bool writes_unset;        // every field is written, as scripts expect of our output
    bool is_array;            // written as an array of the values, in order
    const char *text_key;     // a plain text is read as a record with only this field
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are members' names and initialisers
// clang-format off
#define FIELD_KIND(member) _Generic(((OWNER *)0)->member, \
    char *: KIND_TEXT, const char *: KIND_TEXT, Label: KIND_LABEL, double: KIND_NUMBER, \
    int: KIND_INT, gint64: KIND_INT64, bool: KIND_FLAG, unsigned: KIND_CHOICE, \
    GStrv: KIND_ARGUMENTS, GArray *: KIND_NUMBERS, GPtrArray *: KIND_LIST, Map *: KIND_MAP, \
    default: KIND_RECORD)
#define KEYED(name, member, ...) \
    {.key = (name), .kind = FIELD_KIND(member), .offset = offsetof(OWNER, member), __VA_ARGS__}
#define FIELD(member, ...) KEYED(#member, member, __VA_ARGS__)
#define CODEC_WITH(option, ...) \
    {.size = sizeof(OWNER), .fields = (const CodecField[]){__VA_ARGS__, {0}}, option}
#define CODEC(...) CODEC_WITH(, __VA_ARGS__)
#define OUTPUT_CODEC(...) CODEC_WITH(.writes_unset = true, __VA_ARGS__)
// clang-format on
#define FIELD_AT(type, value, field) G_STRUCT_MEMBER(type, value, (field)->offset)
// Declares a record type's codec, and lets g_autoptr release it.
#define DECLARE_RECORD(type, codec)                                                                \
    extern const Codec codec;                                                                      \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(type, record_unref)
// NOLINTEND(bugprone-macro-parentheses)

// All its fields are unset, and its lists and maps are empty. It owns all that is put in it.
void *record_new(const Codec *codec);
// A record that takes over the members of a plain struct.
void *record_adopt(const Codec *codec, const void *members);
// These two take NULL.
void *record_ref(const void *record);
void record_unref(void *record);
// Makes `*place` a new reference to the record, and releases what it held.
void record_assign(void *place, const void *record);
const Codec *record_codec(const void *record);

// A list that owns its records.
GPtrArray *records_new(void);
// Frees what a field holds, and leaves it unset.
void record_clear_field(const CodecField *field, void *value);
