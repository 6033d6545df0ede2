/** What Penstock adds to the work that it wraps. */
@NullMarked
package dev.penstock.benchmarks;

import org.jspecify.annotations.NullMarked;
