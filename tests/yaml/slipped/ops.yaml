- op: noise
  args: (int seed = true)
