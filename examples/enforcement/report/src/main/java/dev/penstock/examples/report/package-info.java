/** The daily report of breaches. */
@NullMarked
package dev.penstock.examples.report;

import org.jspecify.annotations.NullMarked;
