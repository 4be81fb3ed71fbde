<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="door" tilewidth="8" tileheight="16" spacing="2" margin="1" tilecount="2" columns="2">
 <tileoffset x="0" y="0" />
 <image source="m1_door_43.png" width="20" height="18" />
</tileset>
