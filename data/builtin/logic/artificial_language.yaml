# Model-written wording. The notation is explained in common.yaml.
opening: Here are some words of an invented language. | 下面是某种人造语言中的几个词。
lists: A trader writes lists in code, one code word for each thing, in any order. | 某商人用暗语记清单，每样东西对应一个暗语，顺序不定。
means: '"$a" means "$b". | “$a”的意思是“$b”。'
phrase: $quality $thing | $quality$thing
which_word:
  - Which word means "$meaning"? | 哪个词的意思是“$meaning”？
  - What is the word for "$meaning"? | “$meaning”应该怎么说？
qualities: red; small; old; new; white; big; black; heavy | 红; 小; 旧; 新; 白; 大; 黑; 重
things: boat; house; stone; door; cup; hat; rope; bell; lamp; box; table; shoe | 船; 房子; 石头; 门; 杯子; 帽子; 绳子; 钟; 灯; 箱子; 桌子; 鞋
same_lists: Only "$a" occurs in exactly the lists that have "$b". | 只有“$a”恰好出现在含有“$b”的那些清单里。
plain_words: LAMP; FISH; GOLD; RAIN; MILK; DESK; SHIP; CORN; WOLF; KITE; NEST; DRUM; PEAR; COIN; FORK; HAND
code: In a certain code, $examples. | 在某种密码中，$examples。
written: $a is written as $b | $a写作$b
how_written: How is $word written in that code? | 按同样的规则，$word应写作什么？
moved: The letters move along the alphabet by $steps. | 各字母在字母表中依次移动 $steps。
reversed: The result is then written backwards. | 再把结果倒过来写。
