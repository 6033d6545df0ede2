/** Two jobs: a stream that cleans weather readings, and a batch job that sums up a day of them. */
@NullMarked
package dev.penstock.examples.stream;

import org.jspecify.annotations.NullMarked;
