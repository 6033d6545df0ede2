/** What a contract demands, apart from how it was written and from what evaluates it. */
@NullMarked
package dev.penstock.quality.internal.model;

import org.jspecify.annotations.NullMarked;
