package dev.starloom.connectors.sink;

import org.apache.kafka.common.Uuid;

/**
 * How far the warehouse has got in one partition.
 *
 * @param topicId the topic that was read: one recreated under the same name is another
 * @param nextOffset one more than the offset of the last record loaded; 0 before the first
 */
public record Position(Uuid topicId, long nextOffset) {}
