/** Checks a job's output against a contract in the Open Data Contract Standard (ODCS). */
@NullMarked
package dev.penstock.quality;

import org.jspecify.annotations.NullMarked;
