/** A stream's dead letters: their form in Kafka, and their replay. */
@NullMarked
package dev.penstock.kafka.internal.letter;

import org.jspecify.annotations.NullMarked;
