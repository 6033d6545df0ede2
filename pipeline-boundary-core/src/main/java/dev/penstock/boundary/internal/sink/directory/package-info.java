@NullMarked
package dev.penstock.boundary.internal.sink.directory;

import org.jspecify.annotations.NullMarked;
