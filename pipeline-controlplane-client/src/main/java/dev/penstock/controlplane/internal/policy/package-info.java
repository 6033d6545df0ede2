/** A store's policy as a document, and the rules that need nothing but a definition. */
@NullMarked
package dev.penstock.controlplane.internal.policy;

import org.jspecify.annotations.NullMarked;
