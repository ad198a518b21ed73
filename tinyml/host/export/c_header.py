"""A model as one C header: its constants, the library's functions for it, and a few calls."""

import re

from tinyml.models.listening import Listening
from tinyml.models.picture import Picture
from tinyml.models.predictor import Predictor
from tinyml.host.export.c_linker import link
from tinyml.host.export.c_wiring import Wiring
from tinyml.host.export.exported import Exported

OPENING = """\
/* Written by `tinyml export`, for C99 or C++. The functions to call are at the end. */
#ifndef {NAME}_TINYML_H
#define {NAME}_TINYML_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define {NAME}_N_FEATURES {model.n_features}
#define {NAME}_N_OUTPUTS {model.n_outputs}

#ifdef __AVR__
#include <avr/pgmspace.h>
#define {NAME}_IN_FLASH PROGMEM
#define {NAME}_READ_FLASH(p) pgm_read_byte(p)
#define {NAME}_FOLDED {folded}
#else
#define {NAME}_IN_FLASH
#define {NAME}_READ_FLASH(p) (*(p))
#define {NAME}_FOLDED
#endif

#ifdef __GNUC__ /* some parameters serve only kinds that were left out */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#endif

"""
CLOSING = """
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
#endif
"""
# With no transforms to loop over, inlining makes every size a constant, and the code far smaller.
FOLDED = "__attribute__((flatten))"
OUTPUTS = """\
static tml_word {name}_work[{model.work_words}];

/* Write {NAME}_N_OUTPUTS predictions, or a classifier's scores. 0, or -1 for a bad row. */
{NAME}_FOLDED static inline int {name}_outputs(const float *row, float *out) {{
    return tml_outputs(&the_model, row, {name}_work, out) ? -1 : 0;
}}
"""
CLASSES = """
#define {NAME}_N_CLASSES {model.n_classes}

/* The number of the row's class, {NAME}_N_CLASSES for "unknown", or -1 for a bad row. */
{NAME}_FOLDED static inline int {name}_predict(const float *row) {{
    int c;
    return tml_predict(&the_model, row, {name}_work, &c) ? -1 : c;
}}
"""
LABELS = """
/* Class c's label, or NULL if it has none. */
static inline const char *{name}_label(int c) {{
    switch (c) {{
{labels}
    default: return NULL;
    }}
}}
"""
SENSOR = """
#define {NAME}_N_CHANNELS {model.n_channels}
#define {NAME}_READY 1   /* {name}_row() has a new row */
#define {NAME}_STRANGE 2 /* so it has, but of an event that is like no example */

static float {name}_ring[{model.ring_floats}], {name}_latest[{NAME}_N_FEATURES];
static tml_window {name}_window = {{{name}_ring, 0, 0}};

/* The features of the latest window or event. */
static inline const float *{name}_row(void) {{ return {name}_latest; }}

/* Start a new recording. */
static inline void {name}_reset(void) {{ {name}_window.at = {name}_window.due = 0; }}

/* Take a sample. {NAME}_READY, {NAME}_STRANGE, 0 if no row is due, or -1 for a bad sample. */
static inline int {name}_push_floats(const float *sample) {{
    int ready;
    return tml_push(&the_model, &{name}_window, sample, {name}_latest, &ready) ? -1 : ready;
}}

/* The same, for 16-bit samples. */
static inline int {name}_push(const int16_t *sample) {{
    float values[{NAME}_N_CHANNELS];
    for (int c = 0; c < {NAME}_N_CHANNELS; c++) values[c] = sample[c];
    return {name}_push_floats(values);
}}
"""
LISTENER = """\
#define {NAME}_N_CLASSES {model.n_classes}
#define {NAME}_RATE {rate} /* samples in a second */

static tml_word {name}_work[{model.work_words}];
static float {name}_ring[{model.ring_floats}], {name}_latest[{NAME}_N_FEATURES];
static tml_window {name}_window = {{{name}_ring, 0, 0}};

/* Start a new recording. */
static inline void {name}_reset(void) {{ {name}_window.at = {name}_window.due = 0; }}

/* Take a sample. The class of a word that has been heard, once for each; and else -1. */
static inline int {name}_listen(int16_t sample) {{
    int ready, c = -1;
    tml_push_sound(&the_model, &{name}_window, sample, {name}_latest, &ready);
    if (ready) tml_listen(&the_model, &{name}_window, {name}_latest, {name}_work, &c);
    return c;
}}
"""
FRAMES = """
/* Fill a row from a camera's frame, with one byte or three for each pixel. -1 for a wrong size. */
static inline int {name}_from_frame(const uint8_t *frame, size_t size, float *row) {{
    return tml_from_frame(&the_model, frame, size, row) ? -1 : 0;
}}
"""
ENCODED_ROWS = "C does not encode a table's cells: pass the {} numbers that the encoders give."


def c_header(fitted: Predictor, stem: str) -> Exported:
    """The header, whose names start with `stem`, as far as C allows."""
    name = _identifier(stem)
    model = Wiring(fitted)
    fields = {
        "name": name,
        "NAME": name.upper(),
        "model": model,
        "labels": _label_cases(fitted),
        "folded": "" if fitted.transforms or fitted.stream else FOLDED,
    }
    calls = OUTPUTS + (CLASSES + LABELS if fitted.head else "") + (SENSOR if fitted.stream else "")
    if isinstance(fitted.stream, Listening):
        calls, fields["rate"] = LISTENER + LABELS, fitted.stream.rate
    takes_frames = isinstance(fitted.stages[0], Picture)
    calls += FRAMES if takes_frames else ""
    body = link(model.source(name.upper()), calls.format(**fields), model.kinds, name)
    text = OPENING.format(**fields) + body + CLOSING
    sizes = (
        f"Its numbers take {model.flash_bytes():,} bytes of flash, beside the code, "
        f"and its buffers {model.ram_bytes():,} bytes of RAM."
    )
    call = f"{name}_predict" if fitted.head else f"{name}_outputs"
    advice = f"Pass {name.upper()}_N_FEATURES floats to {call}."
    if isinstance(fitted.stream, Listening):
        advice = f"Pass each sample to {name}_listen, and any class that it gives to {name}_label."
    elif fitted.stream:
        advice = f"Pass each sample to {name}_push, and when it is ready, {name}_row() to {call}."
    if takes_frames:
        advice = f"Pass the camera's bytes to {name}_from_frame, and its row to {call}."
    notes = [ENCODED_ROWS.format(model.n_features)] if fitted.takes_cells else []
    return Exported(text.encode(), sizes, advice, notes)


def _identifier(stem: str) -> str:
    """A name in C starts with a letter, and `tml` starts the library's own."""
    name = "_".join(re.findall("[A-Za-z0-9]+", stem))
    is_free = name[:1].isalpha() and name.split("_")[0].lower() != "tml"
    return name if is_free else f"model_{name}".rstrip("_")


def _label_cases(fitted: Predictor) -> str:
    labels = [*fitted.head.classes, fitted.head.unknown] if fitted.head else []
    return "\n".join(
        f'    case {c}: return "{_escaped(str(label))}";'
        for c, label in enumerate(labels)
        if label is not None
    )


def _escaped(text: str) -> str:
    """Octal takes at most three digits, so unlike hexadecimal it cannot run into what follows."""
    return re.sub(rb"[^\w .,+-]", lambda byte: b"\\%03o" % ord(byte[0]), text.encode()).decode()
