@NullMarked
package dev.penstock.boundary.internal.sink.jdbc;

import org.jspecify.annotations.NullMarked;
