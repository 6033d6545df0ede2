/**
 * Instruments the JVM so that a proof can shift a job's clock and capture its log. Start at
 * WorkObserver.
 */
@NullMarked
package dev.penstock.testkit.internal.watch;

import org.jspecify.annotations.NullMarked;
