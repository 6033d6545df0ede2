/** The stream that captures the changes of the table of cases. */
@NullMarked
package dev.penstock.examples.capture;

import org.jspecify.annotations.NullMarked;
