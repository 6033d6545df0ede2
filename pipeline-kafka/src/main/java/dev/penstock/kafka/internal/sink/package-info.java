/** Where the plain engine commits its steps. Start at {@code StepSink}. */
@NullMarked
package dev.penstock.kafka.internal.sink;

import org.jspecify.annotations.NullMarked;
