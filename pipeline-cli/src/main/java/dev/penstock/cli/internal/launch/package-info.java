/** Starts jobs as child processes, on a JVM or on Spark. Start at {@code StoredRunLauncher}. */
@NullMarked
package dev.penstock.cli.internal.launch;

import org.jspecify.annotations.NullMarked;
