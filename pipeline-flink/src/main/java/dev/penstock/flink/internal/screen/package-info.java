/**
 * The operators beside a job's sources and before its sinks, which set bad records aside and report
 * to the gate.
 */
@NullMarked
package dev.penstock.flink.internal.screen;

import org.jspecify.annotations.NullMarked;
