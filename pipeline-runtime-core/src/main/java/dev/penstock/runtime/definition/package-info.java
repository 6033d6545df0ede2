/**
 * Pipeline definitions, read from YAML or built in Java, starting at {@link
 * dev.penstock.runtime.definition.Definition}. Only Penstock implements that; it may gain methods.
 */
@NullMarked
package dev.penstock.runtime.definition;

import org.jspecify.annotations.NullMarked;
