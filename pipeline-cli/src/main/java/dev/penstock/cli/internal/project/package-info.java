/** Makes new projects, and adds to the definitions of existing ones. */
@NullMarked
package dev.penstock.cli.internal.project;

import org.jspecify.annotations.NullMarked;
