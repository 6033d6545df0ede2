/**
 * The loop of the plain engine, which reads, decides, commits and confirms. Start at {@code
 * StepLoop}.
 */
@NullMarked
package dev.penstock.kafka.internal.loop;

import org.jspecify.annotations.NullMarked;
