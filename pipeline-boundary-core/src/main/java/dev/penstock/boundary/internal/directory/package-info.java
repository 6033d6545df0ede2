/** The files and folders of the directory sink. */
@NullMarked
package dev.penstock.boundary.internal.directory;

import org.jspecify.annotations.NullMarked;
