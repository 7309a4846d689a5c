# Model-written, from the server's source, before any of them was graded.
slips:
  - what: An entity whose name is taken is stored a second time, since objects are compared and not names.
    tool: create_entities
    file: dist/index.js
    find: "existingEntity.name === e.name"
    replace: "existingEntity === e"
  - what: The new entities are pushed as one array, so a record with no name is saved in their place.
    tool: create_entities
    file: dist/index.js
    find: "push(...newEntities)"
    replace: "push(newEntities)"
  - what: Every relation is saved with its start as its end.
    tool: create_relations
    file: dist/index.js
    find: "to: r.to,"
    replace: "to: r.from,"
  - what: The test for a duplicate is inverted on the type, so a repeat is stored and a second type is dropped.
    tool: create_relations
    file: dist/index.js
    find: "existingRelation.relationType ==="
    replace: "existingRelation.relationType !=="
  - what: New observations are reported as added, but go into a copy that is thrown away.
    tool: add_observations
    file: dist/index.js
    find: "push(...newObservations)"
    replace: "concat(newObservations)"
  - what: The result is not awaited, so a promise is returned in its place.
    tool: add_observations
    file: dist/index.js
    find: "await knowledgeGraphManager.addObservations"
    replace: "knowledgeGraphManager.addObservations"
  - what: The relations of a deleted entity stay unless both of their ends were deleted.
    tool: delete_entities
    file: dist/index.js
    find: "includes(r.from) &&"
    replace: "includes(r.from) ||"
  - what: The named observations are kept and all the others are deleted.
    tool: delete_observations
    file: dist/index.js
    find: "!d.observations.includes(o)"
    replace: "d.observations.includes(o)"
  - what: The end of a relation is compared with the start of the one to delete, so it stays.
    tool: delete_relations
    file: dist/index.js
    find: "=== delRelation.to"
    replace: "=== delRelation.from"
  - what: The type of each entity is read from the wrong field, and is always the word entity.
    tool: read_graph
    file: dist/index.js
    find: "item.entityType"
    replace: "item.type"
  - what: Observations are no longer put in lower case, so words with a capital are not found in them.
    tool: search_nodes
    file: dist/index.js
    find: "o => o.toLowerCase()"
    replace: "o => o"
  - what: The names are compared with the type of each entity, so nothing is opened.
    tool: open_nodes
    file: dist/index.js
    find: "names.includes(e.name)"
    replace: "names.includes(e.entityType)"
