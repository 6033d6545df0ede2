/** The daemon threads and the shutdown hook that Penstock adds to its host's JVM. */
@NullMarked
package dev.penstock.runtime.internal.concurrent;

import org.jspecify.annotations.NullMarked;
