/** The cases of the store contract, by concern, and what they are played on. */
@NullMarked
package dev.penstock.testkit.internal.store;

import org.jspecify.annotations.NullMarked;
