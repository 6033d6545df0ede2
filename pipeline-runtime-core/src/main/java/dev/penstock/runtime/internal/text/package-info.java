/** Reading and writing text for people. */
@NullMarked
package dev.penstock.runtime.internal.text;

import org.jspecify.annotations.NullMarked;
