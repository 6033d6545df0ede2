/** Real servers for tests. */
@NullMarked
package dev.penstock.support;

import org.jspecify.annotations.NullMarked;
