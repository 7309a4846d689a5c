format: 1
target: { sample: true }
