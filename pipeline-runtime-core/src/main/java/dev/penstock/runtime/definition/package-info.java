/** Pipeline definitions, read from YAML or built in Java. */
@NullMarked
package dev.penstock.runtime.definition;

import org.jspecify.annotations.NullMarked;
