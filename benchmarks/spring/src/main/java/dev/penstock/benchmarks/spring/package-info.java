/** Spring Batch's empty job of one step. */
@NullMarked
package dev.penstock.benchmarks.spring;

import org.jspecify.annotations.NullMarked;
