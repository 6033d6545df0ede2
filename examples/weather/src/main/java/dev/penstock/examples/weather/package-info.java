/** Two jobs: one publishes a day of weather readings, and one sums up a week of them. */
@NullMarked
package dev.penstock.examples.weather;

import org.jspecify.annotations.NullMarked;
