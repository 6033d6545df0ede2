/** Streams on Flink. Start at {@link dev.penstock.flink.FlinkStream}. */
@NullMarked
package dev.penstock.flink;

import org.jspecify.annotations.NullMarked;
