/** Benchmarks of the store and its server. */
@NullMarked
package dev.penstock.benchmarks.store;

import org.jspecify.annotations.NullMarked;
