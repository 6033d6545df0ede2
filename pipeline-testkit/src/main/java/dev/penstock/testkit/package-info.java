/** The contract suites that every store and every sink passes. */
@NullMarked
package dev.penstock.testkit;

import org.jspecify.annotations.NullMarked;
