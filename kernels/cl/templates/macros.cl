// Tells some macros of the compiler, a line each: empty if it is undefined, and otherwise a plus
// sign and perhaps its value in brackets.
#define CLGAUGE_TEXT(x) #x
#define CLGAUGE_VALUE(x) CLGAUGE_TEXT((x))

__constant char clgauge_answers[] = ""
$QUESTIONS;

__kernel void clgauge_macros(__global char* text) {
  for (int i = 0; i < (int)sizeof clgauge_answers && i < $ROOM; ++i) text[i] = clgauge_answers[i];
}
