/** The contract suite that every store passes. */
@NullMarked
package dev.penstock.testkit;

import org.jspecify.annotations.NullMarked;
