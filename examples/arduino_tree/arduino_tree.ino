// Classify the readings of the analogue pins, one for each feature, twice a second.
// First, in this folder: tinyml export MODEL -o tree.h
#include "tree.h"

void setup() { Serial.begin(9600); }

void loop() {
    float row[TREE_N_FEATURES];
    for (int j = 0; j < TREE_N_FEATURES; j++) row[j] = analogRead(A0 + j);
    const char *label = tree_label(tree_predict(row));
    Serial.println(label ? label : "unknown");
    delay(500);
}
