/** One test's store, folders and databases, and launches in them. */
@NullMarked
package dev.penstock.testkit.internal.kit;

import org.jspecify.annotations.NullMarked;
