/** Instrumentation, which shifts the time that a job sees and overhears its logs. */
@NullMarked
package dev.penstock.testkit.internal.watch;

import org.jspecify.annotations.NullMarked;
